/* A C program for the debugger's tests. */

enum mood { CALM, ANGRY };

struct ship {
    int x;
    enum mood mood;
    int lives : 4;
    char name[8];
    short path[3];
};

struct ship ship = { 100, ANGRY, -3, "Onca", { 1, 2, 3 } };
int total;
volatile int laps;

static int move(struct ship *moved, short by)
{
    int before = moved->x;
    moved->x = before + by;
    return before;
}

int main(void)
{
    short speed = -2;
    for (;;) {
        total += move(&ship, speed);
        laps++;
    }
}

__asm__(".text; .globl _start; _start: lea 0x200000,%sp; jsr main");
