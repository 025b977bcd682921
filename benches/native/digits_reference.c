/* A plain search for IQ Digits, as a peer for the native solver: it covers the first undecided edge
   or leaves it empty, and checks the sums on full boards.

   Each line of input is a puzzle: BOARD CLUES {ROW COLUMN SUM SIDES}*. BOARD has a digit or `.` for
   each edge in reading order. SIDES has a character for each of N, E, S and W: `.` for an empty
   side, and the same letter from `a` for the same piece; or it is `-`, for no markings.
   Each line of output is the number of solutions and the seconds taken. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { PIECES = 10, EDGES = 49, HEIGHT = 9, WIDTH = 11, MAX_CLUES = 20 };

/* A bit for each edge, then one for the straight way through each inner vertex. */
typedef uint64_t Mask;
static const Mask ALL_EDGES = (1ULL << EDGES) - 1;

typedef struct {
    Mask border, covered, markings[4];
    int sum;
} Clue;

static const char *SEGMENTS[PIECES] = {"abfg",  "bc",     "abdeg", "abcdg",   "bcfg",
                                       "acdfg", "acdefg", "abc",   "abcdefg", "abcdfg"};
static const int SEGMENT_Y[7] = {0, 1, 3, 4, 3, 1, 2}, SEGMENT_X[7] = {1, 2, 2, 1, 0, 0, 1};
static const int SIDE_Y[4] = {-1, 0, 1, 0}, SIDE_X[4] = {0, 1, 0, -1};

static Mask placements[PIECES][64], by_first_edge[EDGES][PIECES][16], laid[PIECES];
static int placement_count[PIECES], by_first_edge_count[EDGES][PIECES], clue_count;
static Clue clues[MAX_CLUES];
static long solutions;

/* Column by column: filling the board along its short side finds dead ends sooner. */
static Mask edge_at(int y, int x) { return 1ULL << (x * HEIGHT + y) / 2; }

/* The placement, or 0 if it is off the board. */
static Mask lay(int piece, int turns, int top, int left) {
    Mask mask = 0;
    for (const char *segment = SEGMENTS[piece]; *segment; segment++) {
        int y = SEGMENT_Y[*segment - 'a'], x = SEGMENT_X[*segment - 'a'];
        for (int turn = 0; turn < turns; turn++) {
            int old_y = y;
            y = x, x = -old_y;
        }
        y += top, x += left;
        if (y < 0 || y >= HEIGHT || x < 0 || x >= WIDTH) return 0;
        mask |= edge_at(y, x);
    }
    for (int vertex = 0; vertex < 12; vertex++) {
        int y = 2 + vertex / 4 * 2, x = 2 + vertex % 4 * 2;
        Mask down = edge_at(y - 1, x) | edge_at(y + 1, x);
        Mask across = edge_at(y, x - 1) | edge_at(y, x + 1);
        Mask here = mask & (down | across);
        if (here == down || here == across) mask |= 1ULL << (EDGES + vertex);
    }
    return mask;
}

static void list_placements(int piece) {
    for (int turns = 0; turns < 4; turns++)
        for (int top = -2; top < HEIGHT + 2; top += 2)
            for (int left = -2; left < WIDTH + 2; left += 2) {
                Mask mask = lay(piece, turns, top, left);
                for (int i = 0; i < placement_count[piece]; i++)
                    if (placements[piece][i] == mask) mask = 0;
                if (mask) placements[piece][placement_count[piece]++] = mask;
            }
}

static int meets_clues(Mask covered) {
    for (const Clue *clue = clues; clue < clues + clue_count; clue++) {
        int sum = 0;
        for (int piece = 0; piece < PIECES; piece++) sum += laid[piece] & clue->border ? piece : 0;
        if (sum != clue->sum || (covered & clue->covered) != clue->covered) return 0;
    }
    return 1;
}

static void search(Mask decided, Mask holes, int pieces_left) {
    if (!pieces_left) {
        solutions += meets_clues(decided & ~holes);
        return;
    }
    int edge = __builtin_ctzll(~decided);
    for (int rest = pieces_left; rest; rest &= rest - 1) {
        int piece = __builtin_ctz(rest);
        for (int i = 0; i < by_first_edge_count[edge][piece]; i++) {
            Mask mask = by_first_edge[edge][piece][i];
            if (mask & decided) continue;
            laid[piece] = mask;
            search(decided | mask, holes, pieces_left ^ 1 << piece);
        }
    }
    if (!(holes & (holes - 1))) search(decided | 1ULL << edge, holes | 1ULL << edge, pieces_left);
}

static int suits_clues(int piece, Mask mask) {
    for (const Clue *clue = clues; clue < clues + clue_count; clue++) {
        Mask sides = mask & clue->border;
        int is_marking = !clue->covered;
        for (int i = 0; i < 4; i++) is_marking |= sides == clue->markings[i];
        if (sides && (piece > clue->sum || !is_marking)) return 0;
    }
    return 1;
}

static void solve(const char *board) {
    Mask given[PIECES] = {0}, decided = 0;
    int pieces_left = (1 << PIECES) - 1;
    for (int point = 1; point < HEIGHT * WIDTH; point += 2, board++)
        if (*board != '.') given[*board - '0'] |= edge_at(point / WIDTH, point % WIDTH);
    for (int piece = 0; piece < PIECES; piece++)
        for (int i = 0; i < placement_count[piece]; i++) {
            Mask mask = placements[piece][i];
            if ((mask & given[piece]) != given[piece] || !suits_clues(piece, mask)) continue;
            if ((mask & ALL_EDGES) == given[piece]) {
                laid[piece] = mask, decided |= mask, pieces_left ^= 1 << piece;
            } else {
                int edge = __builtin_ctzll(mask);
                by_first_edge[edge][piece][by_first_edge_count[edge][piece]++] = mask;
            }
        }
    search(decided, 0, pieces_left);
}

static int read_clue(Clue *clue) {
    int row, column;
    char sides[5];
    *clue = (Clue){0};
    if (scanf("%d %d %d %4s", &row, &column, &clue->sum, sides) != 4) return 0;
    for (int side = 0; side < 4; side++) {
        Mask edge = edge_at(2 * row + 1 + SIDE_Y[side], 2 * column + 1 + SIDE_X[side]);
        clue->border |= edge;
        if (sides[0] != '-' && sides[side] != '.')
            clue->covered |= edge, clue->markings[sides[side] - 'a'] |= edge;
    }
    return 1;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

int main(void) {
    for (int piece = 0; piece < PIECES; piece++) list_placements(piece);
    char board[EDGES + 1];
    while (scanf("%49s %d", board, &clue_count) == 2) {
        if (clue_count > MAX_CLUES) return 2;
        for (int i = 0; i < clue_count; i++)
            if (!read_clue(&clues[i])) return 2;
        memset(by_first_edge_count, 0, sizeof by_first_edge_count);
        solutions = 0;
        double start = now();
        solve(board);
        printf("%ld %.9f\n", solutions, now() - start);
    }
    return 0;
}
