package io.lading.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChunkSizeTest {
    private static final int MEGABYTE = 1 << 20;
    private static final int MOST = 4 * MEGABYTE;

    /** The size after some chunks on a server that takes so long for each, and so long for each megabyte. */
    private static int settled(ChunkSize size, double secondsEach, double secondsPerMegabyte) {
        for (int chunk = 0; chunk < 20; chunk++) {
            int bytes = size.next();
            size.took(bytes, Duration.ofNanos((long) (1e9 * (secondsEach + secondsPerMegabyte * bytes / MEGABYTE))));
        }
        return size.next();
    }

    @Test
    void aFastServerGetsTheLargestChunks() {
        assertThat(settled(ChunkSize.adaptive(MOST, false), 0.001, 0.1)).isEqualTo(MOST);
    }

    @Test
    void chunksShrinkWhenTheServerSlowsDownAndGrowAgainAfterwards() {
        ChunkSize size = ChunkSize.adaptive(MOST, false);
        settled(size, 0.001, 0.1);

        assertThat(settled(size, 0.001, 8)).isBetween(MEGABYTE / 9, MEGABYTE / 7);
        assertThat(settled(size, 0.001, 0.1)).isEqualTo(MOST);
    }

    @Test
    void aSlowCommitOrALongLinkDoesNotShrinkThem() {
        assertThat(settled(ChunkSize.adaptive(MOST, false), 2, 0.1)).isEqualTo(MOST);
    }

    @Test
    void noneIsLargeBeforeOneHasBeenTimed() {
        ChunkSize size = ChunkSize.adaptive(MOST, false);

        assertThat(IntStream.generate(size::next).limit(20)).allMatch(bytes -> bytes < MEGABYTE / 10);
    }

    @Test
    void aFarServerGetsOneSmallChunkAndThenNoneUnderAMegabyte() {
        ChunkSize size = ChunkSize.adaptive(MOST, true);
        int first = size.next();
        size.took(first, Duration.ofMillis(500));

        assertThat(first).isLessThan(MEGABYTE / 10);
        assertThat(size.next()).isEqualTo(MEGABYTE);
        assertThat(settled(size, 0.5, 100)).isEqualTo(MEGABYTE);
    }

    @Test
    void aSizeThatWasShrunkToOneRowGrowsBackStepByStep() {
        ChunkSize size = ChunkSize.adaptiveFromOneRow(MOST);
        settled(size, 0.001, 0.1);

        size.shrinkTo(0);
        assertThat(size.next()).isEqualTo(1);
        size.took(50, Duration.ofMillis(1));
        assertThat(size.next()).isEqualTo(200);
        assertThat(settled(size, 0.001, 0.1)).isEqualTo(MOST);
    }

    @Test
    void aGivenSizeHoldsHoweverLongChunksTake() {
        assertThat(settled(ChunkSize.fixed(MOST), 0.001, 100)).isEqualTo(MOST);
    }
}
