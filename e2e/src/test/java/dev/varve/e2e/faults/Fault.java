package dev.varve.e2e.faults;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/**
 * One thing that goes wrong.
 *
 * @param chance seeds the fault's own choices, such as which replica it hits
 */
record Fault(Kind kind, long chance) {
    enum Kind {
        KILL_IMPORT(4, true),
        KILL_EXPRESSION(2, true),
        KILL_LOAD(4, true),
        KILL_MODEL(1, true),
        FREEZE(2, false),
        RESTART_KAFKA(2, false),
        RESTART_POSTGRES(3, false),
        CHANGE_MODEL(2, false),
        BLOCK_LOADS(2, false),
        CANCEL_LOAD(2, false),
        POISON_ROWS(2, false);

        private final int weight;
        final boolean kills;

        Kind(int weight, boolean kills) {
            this.weight = weight;
            this.kills = kills;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** The first faults are one of each kind, and the others are drawn by weight. */
    static List<Fault> script(long seed, int faults) {
        Random random = new Random(seed);
        List<Kind> kinds = new ArrayList<>(List.of(Kind.values()));
        Collections.shuffle(kinds, random);
        List<Kind> lots = kinds.stream()
                .flatMap(kind -> Collections.nCopies(kind.weight, kind).stream())
                .toList();
        while (kinds.size() < faults) {
            kinds.add(lots.get(random.nextInt(lots.size())));
        }
        return kinds.stream()
                .limit(faults)
                .map(kind -> new Fault(kind, random.nextLong()))
                .toList();
    }
}
