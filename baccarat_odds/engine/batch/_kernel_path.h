/* One path of _kernel.c, which sets PATH, TARGET, BYTES, VECTORS and ROWS.
   Each lane of a vector is a row of counts, so no lane ever meets another. */

#define OWN(name) JOIN(PATH, name)
#define LANES (VECTORS * BYTES / sizeof(double))
#define INLINED TARGET static inline __attribute__((always_inline))
#define EACH_VECTOR(v) UNROLLED for (int v = 0; v < VECTORS; v++)
#define EACH_ROW(row) UNROLLED for (int row = 0; row < height; row++)
#define SLOT_AT(offset) ((OWN(Slot) *)((char *)slots + (offset)))

typedef double OWN(Vector) __attribute__((vector_size(BYTES)));
typedef union {
    OWN(Vector) vector[VECTORS];
    double lane[LANES];
} OWN(Slot);
_Static_assert(sizeof(OWN(Slot)) <= MOST_SLOT_BYTES, "an offset might overflow");
_Static_assert(ROWS == 2 || ROWS == 3, "a height would have no copy of the loop");
enum { OWN(most_rows) = ROWS };

/* Less the nearest multiple of the modulus, if there is one. Doubles as large as `whole` have no
   fractions, so adding it rounds the quotient. */
INLINED OWN(Vector) OWN(reduced)(OWN(Vector) number, double modulus) {
    if (!modulus) return number;
    const double whole = 0x1.8p52;
    const OWN(Vector) quotient = number * (1 / modulus) + whole - whole;
    return number - quotient * modulus;
}

/* Fills slot 0, the counts and their sum, from so many rows after those done. Spare lanes keep what
   they had. */
INLINED void OWN(begin)(Counts counts, size_t done, size_t lanes, OWN(Slot) *slots) {
    OWN(Slot) *first = slots + 1, *all = first + counts.kinds;
    for (size_t kind = 0; kind < counts.kinds; kind++)
#pragma GCC unroll 8
        for (size_t lane = 0; lane < lanes; lane++)
            first[kind].lane[lane] = (double)count_at(counts, done + lane, kind);
    EACH_VECTOR(v) {
        OWN(Vector) sum = {0};
        slots[0].vector[v] = sum + 1;
        for (const OWN(Slot) *count = first; count < all; count++) sum += count->vector[v];
        all->vector[v] = sum;
    }
}

INLINED void OWN(step)(Step step, double modulus, OWN(Slot) *slots) {
    const OWN(Slot) *start = SLOT_AT(step.start), *count = SLOT_AT(step.count);
    OWN(Vector) products[VECTORS];
    EACH_VECTOR(v) products[v] = start->vector[v] * (count->vector[v] - (double)step.taken);
    EACH_VECTOR(v) SLOT_AT(step.product)->vector[v] = OWN(reduced)(products[v], modulus);
}

/* `height` is a constant wherever this is inlined, so the sums stay in registers. They still do with
   few to spare, since each vector of a column is finished with before the next is loaded. */
INLINED void OWN(matrix)(const int height, int width, const int32_t *rows, const int32_t *columns,
                         const double *coefficients, double modulus, OWN(Slot) *slots,
                         OWN(Slot) *output) {
    OWN(Vector) sums[ROWS][VECTORS] = {{{0}}};
#pragma GCC unroll 2
    for (const int32_t *end = columns + width; columns < end; columns++, coefficients += height) {
        const OWN(Slot) *column = SLOT_AT(*columns);
        EACH_VECTOR(v) EACH_ROW(row) sums[row][v] += coefficients[row] * column->vector[v];
    }
    const OWN(Slot) *factors[ROWS];
    EACH_ROW(row) factors[row] = SLOT_AT(rows[row]);
    EACH_VECTOR(v) {
        OWN(Vector) total = output->vector[v];
        EACH_ROW(row) {
            const OWN(Vector) sum = OWN(reduced)(sums[row][v], modulus);
            total = OWN(reduced)(total + sum * factors[row]->vector[v], modulus);
        }
        output->vector[v] = total;
    }
}

INLINED void OWN(strips)(const Plan *plan, double modulus, OWN(Slot) *slots, OWN(Slot) *outputs) {
    const Step *step = plan->steps;
    const int32_t *rows = plan->rows, *columns = plan->columns;
    const double *coefficients = plan->coefficients;
    for (size_t n = 0; n < plan->strip_count; n++) {
        const Strip strip = plan->strips[n];
        OWN(Slot) *output = outputs + strip.output;
        for (const Step *end = step + strip.steps; step < end; step++)
            OWN(step)(*step, modulus, slots);
#define OF_HEIGHT(height) \
    OWN(matrix)(height, strip.columns, rows, columns, coefficients, modulus, slots, output)
        if (strip.rows == ROWS) OF_HEIGHT(ROWS);
        else if (strip.rows == 2) OF_HEIGHT(2);
        else OF_HEIGHT(1);
        rows += strip.rows;
        columns += strip.columns;
        coefficients += strip.rows * strip.columns;
    }
}

TARGET static void OWN(weigh)(const Plan *plan, double modulus, Counts counts, double *results,
                              void *room) {
    const size_t size = counts.rows, output_count = (size_t)plan->outputs;
    OWN(Slot) *slots = room, *outputs = slots + plan->slots;
    for (size_t done = 0; done < size; done += LANES) {
        const size_t lanes = size - done < LANES ? size - done : LANES;
        OWN(begin)(counts, done, lanes, slots);
        memset(outputs, 0, output_count * sizeof *outputs);
        if (modulus) OWN(strips)(plan, modulus, slots, outputs);
        else OWN(strips)(plan, 0, slots, outputs); /* a copy with no reductions in it */
        for (size_t output = 0; output < output_count; output++)
            memcpy(results + output * size + done, outputs[output].lane, lanes * sizeof(double));
    }
}

#undef PATH
#undef TARGET
#undef BYTES
#undef VECTORS
#undef ROWS
