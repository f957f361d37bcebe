#version 450
layout(local_size_x = 1) in;
struct Item { bool live; mat2 turn; };
layout(std140, row_major, binding = 0) uniform Source { Item source; float many[200]; };
layout(std430, binding = 1) restrict buffer Target { Item target; float copies[200]; bool same; int rest[]; };

void main() {
    target = source;
    copies = many;
    same = target == Item(true, mat2(rest.length()));
}
