// WebGL 1 takes only counted loops, indices from their counters, and no copy of an array.
precision mediump float;
uniform vec4 k[8]; uniform sampler2D s; varying vec2 uv; uniform float n;
float sum(float a[20]) { float r = 0.0; for (int i = 0; i < 20; i++) { if (a[i] > n) return r; r += a[i]; } return 1.0; }
float deep(float x) { if (x > 0.0) { if (x > 0.5) { x = sin(x) * texture2D(s, uv).x; if (x > 0.3) return 1.0; } x += texture2D(s, uv*x).y; } return x * texture2D(s, vec2(x)).z; }
void main() {
  vec4 c = vec4(0); float last = -1.0, prev = 0.0; float a[20];
  for (int i = 0; i < 20; i++) a[i] = float(i * 2) * uv.x;
  for (int i = 0; i < 100; i++) { if (uv.x > float(i)) { if (uv.y > c.x) { c += texture2D(s, c.xy); continue; } c.y += texture2D(s, c.zw).x; } if (c.w > n) { last = float(i); break; } c += k[i / 16 + 1] * k[i / 16 + 1].x + prev; prev = float(i + 1); }
  gl_FragColor = c * last + sum(a) + deep(uv.x) + (uv.x > uv.y ? c : k[0]) + texture2D(s, uv) * 4.0;
}
