#version 450
#extension GL_EXT_control_flow_attributes : require
layout(location = 0) flat in int count;
layout(location = 0) out int result;

int sign_of(int n) {
    if (n < 0) return -1; else return 1;
    return 7;
}

int forgets(int n) {
    do { if (n > 0) break; return n; } while (n < 3);
}

void main() {
    [[unroll]] for (int i = 0; i < count; i++) {
        switch (i) {
            case 0: int kept = sign_of(i);
            default: case 1: kept = forgets(i); continue;
            case 2: discard;
            case 3:
                break;
        }
        result = i;
    }
    for (;;) {}
}
