#version 450
// Fall-through around a default, returns from a switch in a loop, and a discard in a loop's step.
// expect 3,3 = 0 0 0 0
layout(location = 0) out vec4 color;

int trace(int value) {
    int path = 0;
    switch (value) {
    case 4: case 0: path = path * 10 + 1;
    case 1: if (value == 4) break; path = path * 10 + 2;
    default: case 7: path = path * 10 + 3;
    case 2: for (int i = 0; i < 2; i++) path = path * 10 + 4; break;
    case 3: if (value > 0) return 5; else return 6;
    }
    return path;
}

int search(int wanted) {
    for (int i = 0; i < 20; i++) {
        switch (i - wanted) {
        case -1: continue;
        case 0: switch (i & 1) { case 0: return i; default: return -i; }
        }
    }
    return 99;
}

int stride(int pixel) { if (pixel == 15) discard; return 1; }

void main() {
    int pixel = int(gl_FragCoord.y) * 4 + int(gl_FragCoord.x), a = 1, b = 2, rounds = 0;
    const int PATHS[8] = int[8](12344, 2344, 44, 5, 1, 344, 344, 344);
    do { int old = a; a = b; b = old; } while (rounds++ < pixel);
    for (int i = 0; i < 2; i += stride(pixel)) rounds++;
    bool isRight = trace(pixel & 7) == PATHS[pixel & 7] && search(pixel) == ((pixel & 1) == 0 ? pixel : -pixel);
    color = isRight && a == 2 - (pixel & 1) && rounds == pixel + 3 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
