// needs: libglm-dev
// flags: --expt-relaxed-constexpr
// headers: glm
#include <cuda.h>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

__global__ void shade(const glm::vec3 *points, glm::vec4 *out, glm::mat4 camera, glm::quat from, glm::quat to)
{
    glm::quat pose = glm::slerp(from, to, threadIdx.x / float(blockDim.x));
    glm::vec3 point = pose * points[threadIdx.x];
    glm::vec3 normal = glm::normalize(glm::transpose(glm::inverse(glm::mat3(camera))) * point);
    float light = glm::clamp(glm::dot(glm::reflect(glm::vec3(0, -1, 0), normal), glm::vec3(0, 0, 1)), 0.f, 1.f);
    glm::vec4 clip = camera * glm::vec4(point, 1);
    out[threadIdx.x] = glm::vec4(glm::vec3(clip) / clip.w, light);
}

int main()
{
    glm::vec3 *points;
    glm::vec4 *out;
    cudaMalloc(&points, 64 * sizeof *points);
    cudaMalloc(&out, 64 * sizeof *out);
    glm::vec3 up(0, 1, 0);
    glm::mat4 camera = glm::perspective(glm::radians(60.f), 16.f / 9, 0.1f, 100.f) *
                       glm::lookAt(glm::vec3(3, 2, 5), glm::vec3(0), up);
    shade<<<1, 64>>>(points, out, camera, glm::angleAxis(0.f, up), glm::angleAxis(1.2f, up));
}
