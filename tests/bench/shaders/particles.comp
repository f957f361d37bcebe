#version 450

layout(local_size_x = 256) in;

struct Particle {
    vec2 position;
    vec2 velocity;
};

layout(std430, binding = 0) buffer Particles {
    Particle particles[];
};
layout(binding = 1) uniform Step {
    vec2 attractor;
    float seconds;
    uint count;
} frame;

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= frame.count) {
        return;
    }
    Particle particle = particles[index];
    vec2 pull = frame.attractor - particle.position;
    particle.velocity += pull * inversesqrt(dot(pull, pull) + 0.5) * frame.seconds;
    particle.position += particle.velocity * frame.seconds;
    if (any(greaterThan(abs(particle.position), vec2(1.0)))) {
        particle.velocity *= -0.1;
    }
    particles[index] = particle;
}
