// to 300es 320es 330 450 vulkan
precision mediump float;
uniform sampler2D maps[2];
struct layout { float smooth; };
uniform float filter;
float case = filter;

float round(float x) { return 7.0; }
float hides(float uint) { float uint = 2.0; return uint; }

void main() {
    layout sample = layout(case);
    vec4 texture = vec4(0);
    for (int i = 0; i < 2; i++) texture += texture2D(maps[i], vec2(0.5));
    bool ok = texture == texture2D(maps[0], vec2(0.5)) + texture2D(maps[1], vec2(0.5));
    ok = ok && round(sample.smooth) == 7.0 && hides(1.0) == 2.0 && gl_MaxVaryingVectors >= 8;
    gl_FragColor = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
