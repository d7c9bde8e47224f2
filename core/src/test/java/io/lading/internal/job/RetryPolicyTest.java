package io.lading.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.StoppedException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetryPolicyTest {
    @Test
    void givesUpAfterTheGivenNumberOfTries() {
        RetryPolicy retry = RetryPolicy.upTo(3);
        assertThat(List.of(retry.pauseBeforeRetry(), retry.pauseBeforeRetry(), retry.pauseBeforeRetry()))
                .containsExactly(true, true, false);
        assertThat(retry.failures()).isEqualTo(3);
    }

    @Test
    void thePauseDoubles() {
        RetryPolicy retry = RetryPolicy.unlimited();
        long started = System.nanoTime();
        for (int failure = 0; failure < 3; failure++) {
            retry.pauseBeforeRetry();
        }
        assertThat(Duration.ofNanos(System.nanoTime() - started))
                .isGreaterThanOrEqualTo(Duration.ofMillis(100 + 200 + 400));
    }

    @Test
    void progressStartsTheCountAgain() {
        RetryPolicy retry = RetryPolicy.upTo(2);
        retry.pauseBeforeRetry();
        retry.noteProgress();
        assertThat(List.of(retry.pauseBeforeRetry(), retry.pauseBeforeRetry())).containsExactly(true, false);
    }

    @Test
    void anOutageIsWaitedOutByTimeAndNotByTries() {
        RetryPolicy retry = RetryPolicy.forOutage();
        assertThat(List.of(retry.pauseBeforeRetry(), retry.pauseBeforeRetry(), retry.pauseBeforeRetry()))
                .containsOnly(true);
    }

    @Test
    void anInterruptEndsThePauseAndStaysSet() {
        Thread.currentThread().interrupt();
        try {
            assertThatThrownBy(RetryPolicy.unlimited()::pauseBeforeRetry).isInstanceOf(StoppedException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }
}
