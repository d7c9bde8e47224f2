package io.lading.internal.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lading.Option;
import io.lading.Options;
import io.lading.internal.job.Job;
import io.lading.internal.load.LoadHook;
import io.lading.internal.options.JobServers;
import io.lading.internal.options.Jobs;
import io.lading.spi.FileFormat;
import io.lading.spi.InputFile;
import io.lading.spi.ReadRequest;
import io.lading.spi.RowReader;
import io.lading.spi.TypedField;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A format that a jar adds. The test resources name {@link BytePairs} as one. */
class FileFormatTest {
    private static final ThreadLocal<Integer> INSTANCES = ThreadLocal.withInitial(() -> 0);

    /** After a signature of four bytes, each two bytes are a row. */
    public static final class BytePairs implements FileFormat {
        public BytePairs() {
            INSTANCES.set(INSTANCES.get() + 1);
        }

        @Override
        public String name() {
            return "pairs";
        }

        @Override
        public boolean recognizes(InputFile file, byte[] start) {
            return new String(start, ISO_8859_1).startsWith("BP1\0");
        }

        @Override
        public RowReader open(InputFile file, ReadRequest request) {
            byte[] bytes = file.lastBytes((int) file.size() - 4);
            return RowReader.ofRows(
                    file,
                    List.of(new TypedField("x", null), new TypedField("y", null)),
                    () -> IntStream.range(0, bytes.length / 2)
                            .mapToObj(row -> new Object[] {bytes[2 * row], bytes[2 * row + 1]})
                            .iterator());
        }
    }

    @Test
    void aBinaryFileIsOfferedToIt() throws Exception {
        assertThat(TestFiles.spell(TestFiles.open("data.bin", "BP1\0\1\2\3\4", null)))
                .isEqualTo("x/y 1/2 3/4");
    }

    @Test
    void itCanBeNamed() throws Exception {
        assertThat(TestFiles.spell(TestFiles.open("data.txt", "text01", "Pairs")))
                .isEqualTo("x/y 48/49");
        assertThatThrownBy(() -> TestFiles.open("data.txt", "text01", "triples"))
                .hasMessageContaining("--format must be one of csv, ");
    }

    @Test
    void plainTextLoadsNoPlugIn() throws Exception {
        INSTANCES.remove();
        assertThat(TestFiles.spell(TestFiles.open("t.csv", "id,name\n1,a\n", null)))
                .isEqualTo("id/name 1/a");
        assertThat(TestFiles.spell(TestFiles.open("t.csv", "id,name\n1,a\n", "csv")))
                .isEqualTo("id/name 1/a");
        assertThat(INSTANCES.get()).isZero();
    }

    @Test
    void optionsOfLadingCompatNameThatJar() {
        assertThatThrownBy(() -> job(Options.NONE.with(Option.FORMAT, "sqoop")))
                .hasMessage("--format sqoop needs lading-compat. Put it on the class path.");
        assertThatThrownBy(() -> LoadHook.of(job(Options.NONE.with(Option.STAGING_TABLE, "s"))))
                .hasMessage("--staging-table needs lading-compat. Put it on the class path.");
        assertThat(LoadHook.of(job(Options.NONE))).isEmpty();
    }

    private static Job job(Options options) {
        return Jobs.from(options, List.of(), new JobServers(null, List.of()), Map.of());
    }

    @Test
    void aFormatOfLadingsOwnNamesItsJar() {
        assertThatThrownBy(() -> TestFiles.open("t.parquet", "PAR1\025", null))
                .hasMessage("t.parquet needs the parquet reader. Put lading-formats on the class path.");
    }
}
