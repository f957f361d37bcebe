#version 300 es
// Samplers travel inside structs and arrays, and through calls, beside plain members that keep their values.
// set scene.layers[0].weight = 2
// set scene.layers[1].weight = 3
// set scene.shift = 1 2
precision highp float;
struct Layer { highp sampler2D map; float weight; highp sampler3D volume; };
struct Scene { Layer layers[2]; ivec2 shift; };
struct Handles { highp sampler2DArray maps[2]; };
uniform Scene scene;
uniform Handles handles;
out vec4 color;
// A failed check puts its line in the red channel.
#define CHECK(condition) if (failed == 0 && !(condition)) failed = __LINE__
#define NEAR(a, b) CHECK(distance(a, b) < 0.02)

vec4 fetch(highp sampler2D map) { return texelFetch(map, scene.shift, 0); }
vec4 weigh(Layer layer) { return layer.weight * (fetch(layer.map) + texelFetch(layer.volume, ivec3(0, 0, 1), 0)); }
vec4 total(Layer layers[2]) { return weigh(layers[0]) + weigh(layers[1]); }
vec4 whole(Scene all) { return total(all.layers); }
int depth(highp sampler2DArray maps[2]) { return textureSize(maps[1], 0).z; }

void main() {
    int failed = 0;
    NEAR(weigh(scene.layers[1]), vec4(3, 6, 3, 0));
    NEAR(whole(scene), vec4(5, 10, 5, 0));
    CHECK(depth(handles.maps) == 3);
    color = failed == 0 ? vec4(0, 1, 0, 1) : vec4(failed, 0, 0, 1);
}
