package dev.varve.e2e.harness;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Seeded random choices, so that a seed replays a test. */
public final class Dice {
    private final Random random;

    public Dice(long seed) {
        // Random's first numbers are alike for neighbouring seeds.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    public boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    /** Both ends included. */
    public int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    public <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public <T> List<T> shuffled(Collection<T> items) {
        List<T> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, random);
        return shuffled;
    }
}
