#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { int values[2]; };

int count = 0;
int next() { return ++count; }
int first(int a, int b) { return a; }

void main() {
    values[next()] += first(count, next());
}
