// ES 1.00 can neither copy an array nor clamp an integer.
// set pick = 2
precision mediump float;
uniform lowp int pick;

struct Table { float cells[3]; vec2 sum; };
float count;
float next() { count += 1.0; return count; }
float third(float cells[3], float extra) { return cells[2] + extra; }
float sloppy(float x) { if (x > 0.0) return x; }

void main() {
    count = 0.0;
    Table table;
    for (int i = 0; i < 3; i++) table.cells[i] = next();
    vec4 v = vec4(mat2(vec2(next(), next()), next(), (next(), next())));
    bool ok = v == vec4(4, 5, 6, 8) && v[pick] == 6.0 && table.cells[pick] == 3.0;
    ok = third(table.cells, (next(), next())) == 13.0 && sloppy(count) == 10.0 && ok;
    gl_FragColor = vec4(1, 0, 0, 1);
    if (!ok) return;
    gl_FragColor = vec4(0, 1, 0, 1);
}
