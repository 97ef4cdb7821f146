//! A profile's timeline in the JSON of Chrome's trace events, which ui.perfetto.dev opens.

use onca_core::debug::Symbols;
use onca_core::debug::profile::{Profile, Span, Track};
use serde_json::{Value, json};

pub fn name(track: Track, span: &Span, symbols: &Symbols) -> String {
    span.code.map_or_else(
        || track.to_string(),
        |code| symbols.name(code).unwrap_or_else(|| format!("${code:06X}")),
    )
}

pub fn export(profile: &Profile, symbols: &Symbols) -> Value {
    let microseconds = |ticks: u64| ticks as f64 * 1e6 / profile.region.ticks_per_second() as f64;
    let events = profile.timeline.iter().zip(1..).flat_map(|((&track, spans), thread)| {
        let title = json!({ "ph": "M", "name": "thread_name", "pid": 1, "tid": thread, "args": { "name": track.to_string() } });
        let slices = spans.iter().map(move |span| {
            let (start, ticks) = (span.time.start.saturating_sub(profile.frame.start), span.time.end - span.time.start);
            // In whole nanoseconds, as Perfetto keeps them, so that no slice seems to overlap the next.
            let [start, end] = [start, start + ticks].map(|ticks| (microseconds(ticks) * 1e3).round());
            json!({
                "ph": "X", "name": name(track, span, symbols), "pid": 1, "tid": thread,
                "ts": start / 1e3, "dur": (end - start - 1.0) / 1e3, "args": { "ticks": ticks },
            })
        });
        [title].into_iter().chain(slices)
    });
    json!({ "displayTimeUnit": "ns", "traceEvents": events.collect::<Vec<_>>() })
}
