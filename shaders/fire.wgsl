// One step of the fire. `src/fire.rs` is this file's twin, and agrees with it to the bit.

struct Step {
    grid: vec2u,
    key: u32,
}

@group(0) @binding(0) var<uniform> this_step: Step;
@group(0) @binding(1) var<storage, read> before: array<u32>;
@group(0) @binding(2) var<storage, read_write> after: array<u32>;

// A cell holds red, green and blue in 10 bits each, so that four cells add up without their channels meeting.
const EACH_CHANNEL = 1u | (1u << 10) | (1u << 20);
const RED = 255u;
const YELLOW = RED | (255u << 10);
const WHITE = 255u * EACH_CHANNEL;

fn mix_bits(start: u32) -> u32 {
    var bits = (start ^ (start >> 16)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13)) * 0xc2b2ae35u;
    return bits ^ (bits >> 16);
}

// A number from 0 to 99 for a cell.
fn random(cell: vec2u) -> u32 {
    let row_key = mix_bits(this_step.key + cell.y);
    return ((mix_bits(row_key ^ (cell.x * 0x9e3779b9u)) >> 16) * 100u) >> 16;
}

fn cooled(sum: u32, chance: u32) -> u32 {
    let cooling = (max(chance, 20u) - 20u) / 16u;
    // A spare bit above each channel is borrowed from just where that channel would go below 0.
    let less = (((sum >> 2) & WHITE) | (EACH_CHANNEL << 8)) - cooling * EACH_CHANNEL;
    let spare = less & (EACH_CHANNEL << 8);
    return less & (spare - (spare >> 8));
}

fn fuel(chance: u32) -> u32 {
    return select(select(select(0u, WHITE, chance < 85u), YELLOW, chance < 70u), RED, chance < 40u);
}

@compute @workgroup_size(64, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let grid = this_step.grid;
    if any(id.xy >= grid) {
        return;
    }
    let here = id.y * grid.x + id.x;
    if id.y == grid.y - 1u {
        after[here] = fuel(random(id.xy));
        return;
    }
    let below = here + grid.x;
    var sum = before[here] + before[below];
    if id.x > 0u {
        sum += before[below - 1u];
    }
    if id.x + 1u < grid.x {
        sum += before[below + 1u];
    }
    after[here] = cooled(sum, random(id.xy));
}
