#version 450
layout(lines, invocations = 2) in;
layout(points, max_vertices = 1) out;
layout(location = 0) in Given { flat int id; layout(location = 4, component = 1) centroid float along; } given[];
layout(location = 0, xfb_buffer = 1, xfb_offset = 8) out Captured { float along; double wide; } captured;
layout(location = 2, stream = 1) invariant out vec2 aside;

void main() {
    captured.along = given[1].along;
    gl_PointSize = gl_in[0].gl_PointSize;
    gl_Layer = gl_PrimitiveIDIn;
    EmitVertex();
}
