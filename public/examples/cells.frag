#version 120
// Desktop GLSL from the days of OpenGL 2, on its way
// to Metal. The menu beside the tabs has HLSL and WGSL.
uniform float time;
varying vec2 uv;

vec2 site(vec2 cell) {
    return 0.5 + 0.4 * sin(time + vec2(cell.x * 2.3 + cell.y * 5.1, cell.x * 4.7 - cell.y * 1.9));
}

void main() {
    vec2 at = uv * 6.0;
    vec2 owner = vec2(0.0);
    float first = 8.0, second = 8.0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            vec2 cell = floor(at) + vec2(x, y);
            float reach = distance(at, cell + site(cell));
            second = min(second, max(first, reach));
            if (reach < first) {
                first = reach;
                owner = cell;
            }
        }
    }
    vec3 glass = 0.6 + 0.4 * cos(owner.x * 0.7 + owner.y * 0.4 + vec3(0.0, 1.2, 2.6));
    gl_FragColor = vec4(glass * (1.0 - 0.5 * first) * smoothstep(0.02, 0.1, second - first), 1.0);
}
