/* The neighbour grid and the union-find, against brute force. */
#include "kernels/physics/random.h"
#include "kernels/stages/forest.h"
#include "kernels/stages/neighbours.h"
#include "tests/support/worlds.h"

enum { POINTS = 1500, MOST_BUCKETS = 4096, REACH = 1 << 16 };

typedef struct Cloud {
    uint32_t at[POINTS][3], element_at[POINTS];
    uint32_t buckets, members[MOST_BUCKETS], within_group[MOST_BUCKETS],
        before_group[MOST_BUCKETS / SCAN_GROUP];
    ScanHead head;
    Enrolment enrolments[POINTS];
    uint64_t keys[POINTS];
    NeighbourGrid grid;
} Cloud;

static Cell cell_of_point(const Cloud *cloud, uint32_t point)
{
    const uint32_t *at = cloud->at[point];
    return (Cell){cell_of(&cloud->grid, at[0]), cell_of(&cloud->grid, at[1]),
                  cell_of(&cloud->grid, at[2])};
}

/* Clumps of 50, far apart. They enrol in the order of multiples of `stride`. */
static void sort_cloud(Cloud *cloud, int dimensions, uint32_t buckets, uint32_t stride)
{
    uint64_t random = 7;
    *cloud = (Cloud){.buckets = buckets};
    cloud->grid = (NeighbourGrid){
        &cloud->buckets,   cloud->members, {&cloud->head, cloud->before_group, cloud->within_group},
        cloud->enrolments, cloud->keys,    1 << 16};
    double middle[3] = {0};
    for (uint32_t i = 0; i < POINTS; i++) {
        for (int axis = 0; axis < 3; axis++) {
            middle[axis] = i % 50 ? middle[axis] : 4e9 * next_random(&random) + REACH;
            cloud->at[i][axis] = axis < dimensions
                                     ? (uint32_t)(middle[axis] + 4 * REACH * next_random(&random))
                                     : REACH;
        }
    }
    for (uint32_t i = 0; i < POINTS; i++)
        enrol(&cloud->grid, i * stride % POINTS, cell_of_point(cloud, i * stride % POINTS));
    for (uint32_t bucket = 0; bucket < buckets; bucket++) {
        cloud->within_group[bucket] = cloud->head.total;
        cloud->head.total += drain_bucket(&cloud->grid, bucket);
    }
    cloud->head.items = buckets;
    for (uint32_t i = 0; i < POINTS; i++)
        seat(&cloud->grid, i, i);
    for (uint32_t i = 0; i < POINTS; i++)
        cloud->element_at[sorted_place(&cloud->grid, i, i)] = i;
}

static bool are_near(const Cloud *cloud, uint32_t a, uint32_t b)
{
    double square = 0;
    for (int axis = 0; axis < 3; axis++)
        square += pow((double)cloud->at[a][axis] - cloud->at[b][axis], 2);
    return square < (double)REACH * REACH;
}

static void the_grid_finds_each_neighbour_once(void **state)
{
    (void)state;
    static Cloud cloud;
    for (int run = 0; run < 4; run++) {
        sort_cloud(&cloud, 2 + run % 2, run < 2 ? MIN_BUCKETS : MOST_BUCKETS, 1);
        uint32_t pairs = 0;
        for (uint32_t point = 0; point < POINTS; point++) {
            uint8_t seen[POINTS] = {0};
            const Cell cell = cell_of_point(&cloud, point);
            for (uint32_t i = 0; i < 9; i++) {
                const Cell first = {cell.x - 1, cell.y + i % 3 - 1, cell.z + i / 3 - 1};
                for (Row row = row_from(&cloud.grid, first, 3); has_places(row); row = rest_of(row))
                    for (uint32_t place = row.places.first; place < row.places.end; place++)
                        seen[cloud.element_at[place]]++;
            }
            for (uint32_t other = 0; other < POINTS; other++) {
                pairs += are_near(&cloud, point, other);
                if (seen[other] > 1 || seen[other] < are_near(&cloud, point, other))
                    fail_msg("%u sees %u %d times", point, other, seen[other]);
            }
        }
        assert_true(pairs > 2 * POINTS);
    }
}

static void the_order_is_stable_whoever_comes_first(void **state)
{
    (void)state;
    static Cloud first, second;
    sort_cloud(&first, 2, 1024, 1);
    sort_cloud(&second, 2, 1024, 617);
    assert_memory_equal(first.element_at, second.element_at, sizeof first.element_at);
    for (uint32_t i = 1; i < POINTS; i++) {
        const uint32_t a = first.element_at[i - 1], b = first.element_at[i];
        assert_true(join_bits(first.enrolments[a].bucket, a) <
                    join_bits(first.enrolments[b].bucket, b));
    }
}

static void a_set_is_known_by_its_lowest_member(void **state)
{
    (void)state;
    static Cloud cloud;
    static uint32_t parents[POINTS], lowest[POINTS];
    sort_cloud(&cloud, 3, 1024, 1);
    for (uint32_t i = 0; i < POINTS; i++)
        parents[i] = lowest[i] = i;
    for (uint32_t round = 0; round < 50; round++) {
        for (uint32_t i = 0; i < POINTS * 50; i++) {
            const uint32_t a = i * 617 % POINTS, b = a / 50 * 50 + i / POINTS;
            if (!are_near(&cloud, a, b))
                continue;
            lowest[a] = min_u(lowest[a], lowest[b]);
            if (round == 0)
                unite(parents, a, b);
        }
    }
    uint32_t sets = 0;
    for (uint32_t i = 0; i < POINTS; i++) {
        assert_int_equal(find_root(parents, i), lowest[i]);
        sets += lowest[i] == i;
    }
    assert_between(sets, 60, POINTS / 2.0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_finds_each_neighbour_once),
        cmocka_unit_test(the_order_is_stable_whoever_comes_first),
        cmocka_unit_test(a_set_is_known_by_its_lowest_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
