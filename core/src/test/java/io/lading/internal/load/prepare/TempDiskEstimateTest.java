package io.lading.internal.load.prepare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.LadingException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class TempDiskEstimateTest {
    private static final long GIGABYTE = 1_000_000_000;

    private final TempDiskEstimate.Disk disk = new TempDiskEstimate.Disk(Path.of("room"), 2 * GIGABYTE);

    @Test
    void aPlainShortfallStopsTheJob() {
        assertThatThrownBy(() -> disk.require("Sorting", GIGABYTE, share -> 3 * GIGABYTE))
                .isInstanceOfSatisfying(
                        LadingException.class, e -> assertThat(e.kind()).isEqualTo(LadingException.Kind.INTERRUPTED))
                .hasMessageContainingAll("about 3.0 GB", "in room", "2.0 GB free", "--temp-dir");
    }

    @Test
    void aNearMissIsTried() {
        assertThatCode(() -> disk.require("Sorting", GIGABYTE, share -> 2 * GIGABYTE + GIGABYTE / 5))
                .doesNotThrowAnyException();
    }

    @Test
    void firstRowsThatAreUnlikeTheRestStopNothing() {
        assertThatCode(() -> disk.require("Sorting", GIGABYTE, share -> share == 0 ? 9 * GIGABYTE : GIGABYTE))
                .doesNotThrowAnyException();
    }
}
