#extension GL_OES_standard_derivatives : enable
precision highp float;

void main() {
    float plane = 3.0 * gl_FragCoord.x - 5.0 * gl_FragCoord.y;
    bool ok = vec3(dFdx(plane), dFdy(plane), fwidth(plane)) == vec3(3, -5, 8);
    gl_FragColor = ok ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1);
}
