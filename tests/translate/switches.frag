#version 300 es
// to 100
precision highp float;
out vec4 colour;

int plain(int n) {
    switch (n) {
        default: return -1;
        case 0: case 1: { n += 10; break; }
        case 2: n = 20;
    }
    return n;
}

int closed(int n) {
    switch (n) {
        case 0: int shared_later = 5; n = shared_later; break;
        default: n = -1; break;
        case 1: shared_later = 6; n = shared_later;
    }
    return n;
}

void main() {
    int trace = 0;
    for (int i = 0; i < 5; i++) {
        switch (i) {
            case 0: trace += 1;
            default: trace += 10;
            case 1:
                if (i == 1) break;
                switch (i++) { case 2: trace += 100; case 7: if (i > 0) continue; trace = 0; }
                i--;
                break;
            case 4: continue;
        }
        trace += 1000;
    }
    bool ok = trace == 2121 && ivec4(plain(0), plain(1), plain(2), plain(3)) == ivec4(10, 11, 20, -1);
    ok = ok && ivec3(closed(0), closed(1), closed(2)) == ivec3(5, 6, -1);
    colour = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
