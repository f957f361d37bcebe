// Point at anything to see it in the other panes.
// Choose a pass to see what it changed.
precision highp float;

struct Material {
    sampler2D albedo;
    float shininess;
};

uniform Material material;
uniform vec3 toLight;
varying vec3 normal;
varying vec2 uv;

const float PI = 3.14159265;
const vec3 TO_EYE = vec3(0.0, 0.0, 1.0);

float luminance(vec3 color) {
    return dot(color, vec3(0.21, 0.72, 0.07));
}

float highlight(vec3 n, float power) {
    vec3 halfway = normalize(toLight + TO_EYE);
    return pow(max(dot(n, halfway), 0.0), power);
}

void main() {
    vec3 n = normalize(normal);
    vec3 color = texture2D(material.albedo, uv).rgb;
    color *= max(dot(n, toLight), 0.0) * (1.0 / PI);
    color += highlight(n, material.shininess);
    gl_FragColor = vec4(color, 1.0);
}
