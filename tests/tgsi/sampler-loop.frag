// set places[1] = 0.4375 0.1875
// set places[2] = 0.6875 0.0625
// set places[0] = 0.0625 0.0625
precision highp float;
uniform highp sampler2D first, layers[3];
uniform vec2 places[3];
void main() {
    vec2 sum = texture2D(first, places[1]).yx;
    for (int i = 0; i < 3; i++) sum += texture2D(layers[i], places[i]).xy;
    gl_FragColor = distance(sum, vec2(9, 4)) < 0.05 ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
