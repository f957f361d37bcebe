#version 450
#extension GL_EXT_buffer_reference2 : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; float weight, sums[3]; };
layout(push_constant) uniform Push { Node head; };

void main() {
    Node node = head;
    node = node.next + 1;
    node.sums[2] = head[2].weight;
}
