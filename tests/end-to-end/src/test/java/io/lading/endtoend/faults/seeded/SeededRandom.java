package io.lading.endtoend.faults.seeded;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Seeded choices. */
final class SeededRandom {
    private final Random source;

    SeededRandom(long seed) {
        // Random's first values are alike for neighbouring seeds.
        source = new Random(new SplittableRandom(seed).nextLong());
    }

    /** A generator whose use does not change what this one gives next. */
    SeededRandom split() {
        return new SeededRandom(source.nextLong());
    }

    boolean oneIn(int cases) {
        return source.nextInt(cases) == 0;
    }

    /** Both ends are included. A slightly different range gives nearly the same number, which helps to repeat a round. */
    int between(int least, int most) {
        return (int) (least + (long) (source.nextDouble() * (most + 1L - least)));
    }

    long anyLong() {
        return source.nextLong();
    }

    <T> T pick(List<T> choices) {
        return choices.get(between(0, choices.size() - 1));
    }

    @SafeVarargs
    final <T> T pick(T... choices) {
        return choices[between(0, choices.length - 1)];
    }

    <T> List<T> shuffled(List<T> items) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, source);
        return copy;
    }
}
