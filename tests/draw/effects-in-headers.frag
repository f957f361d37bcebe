#version 300 es
// Side effects where there is no room for a statement: loop headers, `else if`, declarators and selectors.
precision highp float;
precision highp int;
out vec4 color;

int trail = 0;
int note(int digit) { trail = trail * 10 + digit; return digit; }
bool yes(int digit) { note(digit); return true; }
bool no(int digit) { note(digit); return false; }
bool saw(int digits) { bool same = trail == digits; trail = 0; return same; }

void main() {
    int early = note(1), later = (note(2), note(3));
    bool ok = saw(123);

    for (int i = note(1), j = (note(2), 0); i < 3 && yes(3); i++, note(4)) {
        if (i == 1) continue;
        int note = 5 + j;
        trail = trail * 10 + note;
    }
    ok = saw(1234354) && ok;

    int trips = 0;
    do {
        if (++trips < 2) continue;
        note(1);
    } while (trips < 2 ? yes(2) : no(3));
    ok = saw(213) && ok;

    while (bool more = trips-- > 0 && yes(6)) {
        switch (trips) {
        case 1:
            continue;
        default:
            note(more ? 7 : 8);
        }
    }
    ok = saw(667) && ok;

    if (no(1) && yes(9)) note(9);
    else if (no(2) || no(3)) note(9);
    else if ((note(4), false)) note(9);
    else if (yes(5) ? no(6) : yes(9)) note(9);
    else if (yes(7) || yes(9)) note(8);
    else if (yes(9) && yes(9)) note(9);
    else note(9);
    ok = saw(12345678) && ok;

    switch ((note(1), note(2))) {
    case 1:
        int skipped = note(9);
    case 2:
        skipped = note(3);
        trail += skipped;
    case 3:
    case 4:
        break;
    }
    ok = saw(126) && ok;

    mat2 m = mat2(0.0);
    int column = 0;
    m[column++][note(1)] = float(note(2));
    m[column][column] += modf(3.5, m[column][column - 1]);
    ok = saw(12) && m == mat2(0.0, 2.0, 3.0, 0.5) && ok;

    color = ok && early + later == 4 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
