#version 450

layout(set = 1, binding = 0) uniform texture2D albedoMap;
layout(set = 1, binding = 1) uniform sampler smoothly;

layout(location = 0) in vec3 viewNormal;
layout(location = 1) in vec2 surfaceUv;
layout(location = 2) in vec3 toEye;
layout(location = 3) in vec3 toLight;

layout(location = 0) out vec4 color;

void main() {
    vec4 albedo = texture(sampler2D(albedoMap, smoothly), surfaceUv);
    if (albedo.a < 0.5) {
        discard;
    }
    vec3 n = normalize(viewNormal);
    vec3 l = normalize(toLight);
    vec3 diffuse = max(dot(n, l), 0.15) * albedo.rgb;
    float specular = pow(max(dot(reflect(-l, n), normalize(toEye)), 0.0), 16.0);
    color = vec4(diffuse + vec3(0.75 * specular), 1.0);
}
