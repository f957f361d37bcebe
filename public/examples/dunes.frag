// A WebGL 1 shader on a register machine. Its loop
// keeps values alive from one turn to the next, and
// its scalars share registers.
precision highp float;

varying vec2 uv;

void main() {
    vec3 color = mix(vec3(1.0, 0.75, 0.45), vec3(0.35, 0.3, 0.6), uv.y);
    color += vec3(1.0, 0.8, 0.5) * 0.02 / (distance(uv, vec2(0.7, 0.72)) + 0.01);
    for (float ridge = 0.0; ridge < 12.0; ridge++) {
        float height = 0.62 - 0.05 * ridge + 0.04 * sin(uv.x * (7.0 - 0.3 * ridge) + ridge * 2.4);
        vec3 sand = mix(vec3(0.95, 0.6, 0.4), vec3(0.3, 0.1, 0.15), ridge / 11.0);
        if (uv.y < height) color = sand * (1.0 - 2.0 * (height - uv.y));
    }
    gl_FragColor = vec4(color, 1.0);
}
