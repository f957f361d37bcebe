#version 450
// A chain that is too long to nest is cut into groups. Jumps in any group still leave the loop or the function.
// set early = 3 40 0 70
// set late = 99 65 1 1
// expect Results.trail = 107
// expect Results.returned = 50 -1
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Results { ivec4 early, late; int trail; ivec2 returned; };

#define ARM(n) else if (pick == (n)) sum += (n);
#define TEN(n) ARM(n) ARM(n + 1) ARM(n + 2) ARM(n + 3) ARM(n + 4) ARM(n + 5) ARM(n + 6) ARM(n + 7) ARM(n + 8) ARM(n + 9)

int find(int pick) {
    int sum = 0;
    if (pick == 0) return 0;
    TEN(1) TEN(11) TEN(21) TEN(31)
    else if (pick == 50) return 50;
    else return -1;
    return sum;
}

void main() {
    int sum = 0;
    for (int i = 0; i < 7; i++) {
        int pick = i < 4 ? early[i] : late[i - 4];
        if (pick == 0) continue;
        TEN(1) TEN(11) TEN(21) TEN(31) TEN(41) TEN(51)
        else if (pick == 65) break;
        else if (pick == 70) continue;
        else if (pick == 3) sum += 1000;
        else sum += 61;
        sum++;
    }
    trail = sum;
    returned = ivec2(find(early.y + 10), find(late.x));
}
