#include "reference.h"

#include "sdk/base/error.h"
#include "sdk/compute/noise.h"
#include "sdk/random.h"

namespace ridgeline::raytrace {
namespace {

constexpr int nothing = -1;
constexpr int ground = -2;
constexpr double horizon = 1e4;
constexpr double faintest_weight = 0.03;
constexpr double glass_index = 1.5;
constexpr double haze_distance = 90;
constexpr Vector white{1, 1, 1};
constexpr Vector toward_sun{-0.64, 0.6, 0.48};
constexpr Vector sunlight{1.5, 1.3, 1.0};

struct Ray {
    Vector origin;
    Vector direction;
    int leaves = nothing; ///< the surface that it starts on, and so cannot meet
};

struct Hit {
    double distance = horizon;
    int surface = nothing;
};

Vector blend(Vector from, Vector to, double share) {
    return from * (1 - share) + to * share;
}

Vector sky(Vector direction) {
    const double low = std::pow(1 - std::max(direction.y, 0.0), 8);
    const double glow = std::pow(std::max(dot(direction, toward_sun), 0.0), 8);
    return blend({0.1, 0.22, 0.62}, {0.58, 0.74, 0.98}, low) + sunlight * (0.6 * glow);
}

/// Snell's law, for a normal that faces the ray and `ratio` = index left / index entered.
Vector refracted(Vector direction, Vector normal, double ratio) {
    const Vector sideways = (direction - normal * dot(direction, normal)) * ratio;
    return unit(sideways - normal * std::sqrt(std::max(1 - dot(sideways, sideways), 0.0)));
}

class Tracer {
public:
    /// `shake` is the relative size of the error that each ray is given, in directions that `pattern` seeds.
    Tracer(const Scene& scene, const Shot& shot, double shake = 0, std::uint64_t pattern = 0)
        : scene_(scene), shot_(shot), shake_(shake), random_(pattern) {}

    /// The samples follow the R2 sequence, in 32-bit fractions, from a random start in each pixel.
    Pixel pixel(std::size_t index) {
        const Noise noise{shot_.seed * 0x9e3779b9U};
        const auto fraction = [](std::uint32_t word) { return std::ldexp(word >> 24U, -8) + 0x1p-9; };
        const std::size_t row = index / shot_.width;
        const double before = rays_;
        Vector sum;
        for (int sample = 0; sample < shot_.samples; ++sample) {
            const double x =
                static_cast<double>(index % shot_.width) + fraction(noise(2 * index) + sample * 0xc13fa9a9U);
            const double y = static_cast<double>(row) + fraction(noise(2 * index + 1) + sample * 0x91e10da6U);
            sum = sum + light({shot_.eye, unit(shot_.corner + shot_.right * x + shot_.down * y)}, white, 0);
        }
        const Vector mean = sum * (1.0 / shot_.samples);
        return {static_cast<float>(mean.x), static_cast<float>(mean.y), static_cast<float>(mean.z),
                static_cast<float>(rays_ - before)};
    }

    double flops_per_ray() const { return flops_ / rays_; }

private:
    /// What a ray adds to its sample. One that is too deep or too faint to trace sees the sky.
    Vector light(Ray ray, Vector weight, int bounce) {
        if (bounce > shot_.bounces || std::max({weight.x, weight.y, weight.z}) < faintest_weight)
            return weight * sky(ray.direction);
        ray = shaken(ray);
        const Hit hit = cast(ray, false);
        if (hit.surface == nothing)
            return weight * sky(ray.direction);
        const double clear = 1 / (1 + std::pow(hit.distance / haze_distance, 2));
        return weight * sky(ray.direction) * (1 - clear) + light_from_surface(ray, hit, weight * clear, bounce);
    }

    Vector light_from_surface(const Ray& ray, Hit hit, Vector weight, int bounce) {
        const Vector point = ray.origin + ray.direction * hit.distance;
        const bool light_square = std::fmod(std::floor(point.x) + std::floor(point.z), 2) == 0;
        const Sphere surface = hit.surface == ground
                                   ? Sphere{.colour = light_square ? Vector{0.5, 0.48, 0.45} : Vector{0.2, 0.21, 0.24}}
                                   : scene_.spheres[hit.surface];
        const Vector normal = hit.surface == ground ? Vector{0, 1, 0} : unit(point - surface.center);
        const Vector mirrored = unit(ray.direction - normal * (2 * dot(ray.direction, normal)));

        // Schlick's approximation of Fresnel's reflectance.
        const Vector head_on = surface.material == Material::metal ? surface.colour : white * 0.06;
        const Vector reflectance = blend(head_on, white, std::pow(1 + dot(ray.direction, normal), 5));
        const Vector entering = weight * (white - reflectance) * surface.colour;
        Vector sum = light({point, mirrored, hit.surface}, weight * reflectance, bounce + 1);

        const double facing = dot(normal, toward_sun);
        const bool lit = facing > 0 && cast(shaken({point, toward_sun, hit.surface}), true).surface == nothing;
        if (lit && hit.surface != ground)
            sum = sum + weight * sunlight * std::pow(std::max(dot(mirrored, toward_sun), 0.0), 128);
        if (surface.material == Material::paint) {
            const Vector ambient = blend({0.16, 0.13, 0.11}, {0.22, 0.3, 0.46}, (1 + normal.y) / 2);
            sum = sum + entering * (ambient + sunlight * (lit ? facing : 0));
        }
        if (surface.material == Material::glass) {
            const Vector inside = refracted(ray.direction, normal, 1 / glass_index);
            const Vector exit = point + inside * (2 * dot(surface.center - point, inside));
            const Vector onward = refracted(inside, unit(surface.center - exit), glass_index);
            sum = sum + light({exit, onward, hit.surface}, entering, bounce + 1);
        }
        return sum;
    }

    Ray shaken(const Ray& ray) {
        if (shake_ == 0)
            return ray;
        const auto error = [&] {
            return Vector{random_.uniform(-1, 1), random_.uniform(-1, 1), random_.uniform(-1, 1)} * shake_;
        };
        return {ray.origin + error() * length(ray.origin), unit(ray.direction + error()), ray.leaves};
    }

    Hit cast(const Ray& ray, bool any_will_do) {
        ++rays_;
        Hit hit;
        if (const double distance = -ray.origin.y / ray.direction.y;
            ray.leaves != ground && ray.direction.y < 0 && distance < horizon)
            hit = {distance, ground};
        descend(scene_.nodes.front(), ray, any_will_do, hit);
        return hit;
    }

    void descend(const Node& node, const Ray& ray, bool any_will_do, Hit& hit) {
        if (node.is_leaf()) {
            meet(node.sphere, ray, hit);
            return;
        }
        std::pair first{entry(scene_.nodes[node.left].box, ray), node.left};
        std::pair second{entry(scene_.nodes[node.right].box, ray), node.right};
        if (second < first)
            std::swap(first, second);
        for (const auto& [distance, child] : {first, second})
            if (distance < hit.distance && !(any_will_do && hit.surface != nothing))
                descend(scene_.nodes[child], ray, any_will_do, hit);
    }

    /// Infinite for a miss.
    double entry(const Box& box, const Ray& ray) {
        flops_ += 12;
        double enters = 0;
        double leaves = INFINITY;
        for (int axis = 0; axis < 3; ++axis) {
            const double low = (box.low[axis] - ray.origin[axis]) / ray.direction[axis];
            const double high = (box.high[axis] - ray.origin[axis]) / ray.direction[axis];
            enters = std::max(enters, std::min(low, high));
            leaves = std::min(leaves, std::max(low, high));
        }
        return enters <= leaves ? enters : INFINITY;
    }

    void meet(int index, const Ray& ray, Hit& hit) {
        flops_ += 17;
        const Sphere& sphere = scene_.spheres[index];
        const Vector offset = ray.origin - sphere.center;
        const double half_b = dot(offset, ray.direction);
        const double discriminant = half_b * half_b - dot(offset, offset) + sphere.radius * sphere.radius;
        if (index == ray.leaves || discriminant <= 0)
            return;
        if (const double distance = -half_b - std::sqrt(discriminant); distance > 0 && distance < hit.distance)
            hit = {distance, index};
    }

    const Scene& scene_;
    const Shot& shot_;
    double shake_;
    Random random_;
    double rays_ = 0;
    double flops_ = 0;
};

double colour_distance(Pixel left, Pixel right) {
    return length({left.red - right.red, left.green - right.green, left.blue - right.blue});
}

} // namespace

std::vector<Pixel> render_on_host(const Scene& scene, const Shot& shot) {
    Tracer tracer(scene, shot);
    std::vector<Pixel> pixels(shot.pixels());
    for (std::size_t index = 0; index < pixels.size(); ++index)
        pixels[index] = tracer.pixel(index);
    return pixels;
}

double flops_per_ray(const Scene& scene, const Shot& shot) {
    Tracer tracer(scene, shot);
    for (const std::size_t pixel : spread_sample(shot.pixels(), 512))
        tracer.pixel(pixel);
    return tracer.flops_per_ray();
}

/// A ray's origin and direction are each a few roundings off in single precision. The shake is 32, in three patterns
/// and their opposites, so that a pixel which rounding could tip is all but sure to be tipped by one of them.
Reference::Reference(const Scene& scene, const Shot& shot) : shot_(shot) {
    constexpr double rounding = 0x1p-24;
    constexpr double shading_error = 1024 * rounding; // the highlight's power of 128, of a cosine that is 8 off
    constexpr double visible = 1.0 / 256;
    const std::size_t count = std::max(4096 / shot.samples, 256);
    for (const std::size_t pixel : spread_sample(shot.pixels(), count)) {
        const Pixel wanted = Tracer(scene, shot).pixel(pixel);
        double spread = 0;
        bool steady = true;
        for (std::size_t trial = 0; trial < 6 && steady; ++trial) {
            const double shake = (trial % 2 == 0 ? 32 : -32) * rounding;
            const Pixel shaken = Tracer(scene, shot, shake, 3 * pixel + trial / 2).pixel(pixel);
            spread = std::max(spread, colour_distance(shaken, wanted));
            steady = shaken.rays == wanted.rays && spread < visible;
        }
        if (steady)
            samples_.push_back({pixel, wanted, spread + shading_error});
    }
}

Check Reference::check(std::span<const Pixel> pixels) const {
    constexpr double tipped_unseen = 0.001;
    const auto well_formed = [&](Pixel pixel) {
        return std::isfinite(pixel.red + pixel.green + pixel.blue) && pixel.rays >= static_cast<float>(shot_.samples);
    };
    if (pixels.size() != shot_.pixels() || !std::ranges::all_of(pixels, well_formed))
        return {.tolerance = tipped_unseen};
    const auto matches = [&](std::size_t index) {
        const Sample& sample = samples_[index];
        const Pixel got = pixels[sample.pixel];
        return got.rays == sample.wanted.rays && colour_distance(got, sample.wanted) <= sample.allowed;
    };
    if (samples_.empty())
        throw Unsupported(
            "rounding can tip every sampled pixel, so none can be checked; take more pixels or fewer samples");
    return {compare_each(samples_.size(), matches).error, tipped_unseen};
}

bool hierarchy_is_sound(const Scene& scene) {
    const auto within = [](const Box& inner, const Box& outer) {
        Box both = outer;
        both.enclose(inner);
        return length(both.low - outer.low) == 0 && length(both.high - outer.high) == 0;
    };
    std::vector<int> found(scene.spheres.size());
    for (std::vector<int> open{0}; !open.empty();) {
        const Node& node = scene.nodes[open.back()];
        open.pop_back();
        if (node.is_leaf()) {
            const Sphere& sphere = scene.spheres[node.sphere];
            ++found[node.sphere];
            if (!within({sphere.center - white * sphere.radius, sphere.center + white * sphere.radius}, node.box))
                return false;
            continue;
        }
        if (!within(scene.nodes[node.left].box, node.box) || !within(scene.nodes[node.right].box, node.box))
            return false;
        open.insert(open.end(), {node.left, node.right});
    }
    return std::ranges::count(found, 1) == std::ssize(found);
}

} // namespace ridgeline::raytrace
