#version 300 es
// Loops that swap values, a switch, chains and operators, and an operation that must stay highp.

precision mediump float;
struct L { vec3 p; highp float r; bool on; };
uniform L lights[4];
uniform sampler2D tex; // the texture
uniform int n;
in vec2 uv;
out vec4 color;
float find(float x) { for (int i = 0; i < n; i++) { if (lights[i].r > x) return lights[i].r; if (i == 7) continue; x *= 0.5; } return -1.0; }
vec3 shade(vec3 a, out float w) { w = a.x; if (a.y < 0.0) return vec3(0); a.xy += uv; return normalize(a); }
void main() {
  vec4 c = texture(tex, uv);
  float a = uv.x, b = uv.y, w;
  for (int i = 0; i < n; i++) { float t = a; a = b; b = t; if (a > 3.0 && lights[i].on) break; c.rgb += lights[i].p * a; }
  switch (n) { case 0: a += 1.0; case 1: a *= 2.0; break; case 2: discard; default: b = 3.0; }
  if (a < 0.1) c.a = find(b); else if (a < 0.5 || texture(tex, uv * 2.0).x > 0.5) c.a = sin(cos(tan(b * a))) * texture(tex, c.xy).y; else c = texture(tex, c.zw);
  int k = 0; do { c.x += float(k); k += 2; } while (c.x < 4.0);
  highp float h = a;
  color = c + vec4(shade(c.xyz, w), h * h) * w;
}
