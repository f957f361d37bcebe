#version 120
// Outside a fragment shader, a plain look-up reads level 0.
attribute vec4 position;
uniform sampler2D map;
varying vec4 plain, chosen;

void main() {
    plain = texture2D(map, vec2(2.5, 5.5) / 8.0);
    chosen = texture2DLod(map, vec2(0.375), 1.0);
    gl_TexCoord[1] = vec4(1, 2, 3, 4);
    gl_FrontColor = gl_BackColor = vec4(0.25, 0.5, 0.75, 1);
    gl_Position = position;
}
