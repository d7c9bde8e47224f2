package io.lading.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.ZstdOutputStream;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.snappy.SnappyHadoopStreams;
import io.lading.LadingException;
import io.lading.internal.source.TestFiles.Row;
import io.lading.internal.source.file.SkippedFiles;
import io.lading.internal.source.file.ZipArchives;
import io.lading.spi.InputFile;
import io.lading.spi.ReadSettings;
import io.lading.spi.RowBatch;
import io.lading.spi.RowReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.ExtraField;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.BlockSize;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorOutputStream.Parameters;
import org.apache.commons.compress.compressors.snappy.FramedSnappyCompressorOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZOutputStream;

class CompressionTest {
    private static final String SMALL = csv(0, 40);

    enum Codec {
        GZIP("gz"),
        ZSTANDARD("zst"),
        BZIP2("bz2"),
        XZ("xz"),
        LZ4("lz4"),
        LINKED_LZ4("lz4"),
        SNAPPY("sz"),
        DEFLATE("deflate"),
        HADOOP_LZ4("lz4"),
        HADOOP_SNAPPY("snappy"),
        ZIP("zip");

        final String fileName;

        Codec(String extension) {
            fileName = "orders.csv." + extension;
        }

        byte[] pack(String text) throws IOException {
            ByteArrayOutputStream packed = new ByteArrayOutputStream();
            try (OutputStream out = open(packed)) {
                out.write(text.getBytes(UTF_8));
            }
            return packed.toByteArray();
        }

        private OutputStream open(OutputStream out) throws IOException {
            return switch (this) {
                case GZIP -> new GZIPOutputStream(out);
                case ZSTANDARD -> new ZstdOutputStream(out).setChecksum(true);
                case BZIP2 -> new BZip2CompressorOutputStream(out, 1);
                case XZ -> new XZOutputStream(out, new LZMA2Options(0));
                case LZ4 -> new FramedLZ4CompressorOutputStream(out);
                case LINKED_LZ4 ->
                    new FramedLZ4CompressorOutputStream(out, new Parameters(BlockSize.K64, true, true, true));
                case SNAPPY -> new FramedSnappyCompressorOutputStream(out);
                case DEFLATE -> new DeflaterOutputStream(out);
                case HADOOP_LZ4 -> new Lz4HadoopStreams().createOutputStream(out);
                case HADOOP_SNAPPY -> new SnappyHadoopStreams().createOutputStream(out);
                case ZIP -> {
                    ZipOutputStream zip = new ZipOutputStream(out);
                    zip.putNextEntry(new ZipEntry("data.csv"));
                    yield zip;
                }
            };
        }
    }

    @ParameterizedTest
    @EnumSource
    void isToldByContent(Codec codec) throws Exception {
        assertThat(read("standard input", codec.pack(SMALL))).isEqualTo(SMALL);
        assertThat(read("standard input", codec.pack("{\"a\":1}\n"))).isEqualTo("{\"a\":1}\n");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "ZIP")
    void readsEveryMemberAndAccountsForTheStoredBytes(Codec codec, @TempDir Path folder) throws Exception {
        // The LZ4 frame writer is too slow for more.
        String more = csv(40, codec == Codec.LZ4 || codec == Codec.LINKED_LZ4 ? 400 : 40_000);
        byte[] packed = join(codec.pack(SMALL), codec.pack(more));
        assertThat(read(codec.fileName, packed)).isEqualTo(SMALL + more);

        InputFile file = TestFiles.onDisk(Files.write(folder.resolve(codec.fileName), packed));
        long progress = 0;
        try (RowReader.Pass pass =
                TestFiles.open(file, ReadSettings.DETECT, List.of()).read(4096)) {
            for (Callable<RowBatch> task = pass.next(); task != null; task = pass.next()) {
                progress += task.call().fileBytes();
            }
        }
        assertThat(progress).isEqualTo(packed.length);
        assertThat(file.tableName()).isEqualTo("orders");
    }

    @ParameterizedTest
    @EnumSource
    void refusesAFileCutAnywhere(Codec codec) throws Exception {
        byte[] first = codec == Codec.ZIP ? new byte[0] : codec.pack(SMALL);
        byte[] packed = join(first, codec.pack(csv(40, 80)));
        for (int length = 0; length < packed.length; length++) {
            // What is left there is a whole file. Snappy's ten bytes of signature are one too.
            boolean whole = (length > 0 && length == first.length)
                    || (codec == Codec.SNAPPY && (length == 10 || length == first.length + 10));
            if (!whole) {
                assertRefused(codec, Arrays.copyOf(packed, length), "cut to " + length);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesWhatFollowsTheData(Codec codec) throws Exception {
        for (String garbage : List.of("\n", "x", "1,2", "41,pen\n", "41,pen\n".repeat(20_000))) {
            assertRefused(codec, join(codec.pack(SMALL), garbage.getBytes(UTF_8)), garbage.length() + " more");
        }
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "HADOOP.*")
    void neverGivesOtherRowsForAChangedByte(Codec codec) throws Exception {
        byte[] packed = codec.pack(SMALL);
        for (int at = 0; at < packed.length; at++) {
            byte[] changed = packed.clone();
            changed[at] ^= (byte) (1 << at % 8);
            try {
                assertThat(read(codec.fileName, changed)).as("byte %d", at).isEqualTo(SMALL);
            } catch (LadingException e) {
                assertThat(e.kind()).isEqualTo(LadingException.Kind.REFUSED);
            }
        }
    }

    @Test
    void aBgzipFileThatIsCutBetweenBlocksIsRefused() throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        GzipParameters block = new GzipParameters();
        block.setExtraField(new ExtraField().addSubField("BC", new byte[2]));
        for (String text : List.of("id\n1\n", "2\n")) {
            try (OutputStream out = new GzipCompressorOutputStream(packed, block)) {
                out.write(text.getBytes(UTF_8));
            }
        }
        InputFile cut = TestFiles.file("t.gz", packed.toByteArray());
        new GzipCompressorOutputStream(packed, block).close();
        InputFile whole = TestFiles.file("t.gz", packed.toByteArray());
        packed.writeBytes(Codec.GZIP.pack("3\n"));
        InputFile joined = TestFiles.file("t.gz", packed.toByteArray());

        assertThatThrownBy(() -> TestFiles.spell(TestFiles.open(cut, ReadSettings.DETECT, List.of())))
                .hasMessageContainingAll("cut off", "bgzip");
        assertThat(TestFiles.spell(TestFiles.open(whole, ReadSettings.DETECT, List.of())))
                .isEqualTo("id 1 2");
        assertThat(TestFiles.spell(TestFiles.open(joined, ReadSettings.DETECT, List.of())))
                .isEqualTo("id 1 2 3");
    }

    @Test
    void readsLinkedLz4BlocksAfterFramesOfOtherKinds() throws Exception {
        // Long rows keep the writer quick, and each block refers to the one before.
        String lines = IntStream.range(0, 40)
                .mapToObj(id -> id + "," + SMALL.replaceAll("[,\n]", " ").repeat(10) + "\n")
                .collect(joining());
        byte[] skippable = {0x51, 0x2A, 0x4D, 0x18, 2, 0, 0, 0, 'h', 'i'};
        byte[] packed = join(join(Codec.LZ4.pack(SMALL), skippable), Codec.LINKED_LZ4.pack(lines));

        assertThat(lines.length()).isGreaterThan(2 << 16);
        assertThat(read("t.lz4", packed)).isEqualTo(SMALL + lines);
    }

    @Test
    void readsAFileWithNoRows() throws Exception {
        for (Codec codec : List.of(Codec.GZIP, Codec.ZSTANDARD, Codec.BZIP2, Codec.XZ, Codec.DEFLATE, Codec.ZIP)) {
            assertThat(read(codec.fileName, codec.pack(""))).isEmpty();
        }
        assertThat(read("000000_0.snappy", new byte[4])).isEmpty();
    }

    @Test
    void readsPlainTextThatKeptACompressedName() throws Exception {
        assertThat(read("orders.csv.gz", SMALL.getBytes(UTF_8))).isEqualTo(SMALL);
    }

    @Test
    void takesAZipForAFolder(@TempDir Path folder) throws Exception {
        Path path = folder.resolve("export.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(path))) {
            for (String name : List.of("a.csv", "__MACOSX/._a.csv", ".DS_Store", "day=1/", "day=1/b.csv.gz")) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write(name.endsWith(".gz") ? Codec.GZIP.pack(SMALL) : SMALL.getBytes(UTF_8));
            }
        }
        List<InputFile> files = ZipArchives.expand(List.of(TestFiles.onDisk(path)), new SkippedFiles());
        assertThat(files).extracting(InputFile::name).containsExactly(path + "/a.csv", path + "/day=1/b.csv.gz");
        assertThat(files).extracting(InputFile::tableName).containsExactly("a", "b");
        assertThat(files).extracting(InputFile::partition).containsExactly(Map.of(), Map.of("day", "1"));
        assertThat(files).extracting(InputFile::fingerprint).doesNotHaveDuplicates();
        assertThat(read(files)).isEqualTo(SMALL + SMALL);
    }

    @Test
    void refusesWhatItCannotUnpackWhole() throws Exception {
        assertRefused(Codec.ZIP, join(Codec.ZIP.pack(SMALL), Codec.ZIP.pack(SMALL)), "two archives in one file");
        assertThatThrownBy(() -> read("t.gz", Codec.GZIP.pack("PAR1\025"))).hasMessageContaining("Unpack it");
        assertThatThrownBy(() -> read("t.tgz", Codec.GZIP.pack("t".repeat(257) + "ustar\0")))
                .hasMessageContaining("tar archive");
    }

    private static void assertRefused(Codec codec, byte[] packed, String what) {
        assertThatThrownBy(() -> read(codec.fileName, packed), what)
                .isInstanceOfSatisfying(
                        LadingException.class, e -> assertThat(e.kind()).isEqualTo(LadingException.Kind.REFUSED))
                .hasMessageContainingAll(codec.fileName, "cut off or damaged");
    }

    private static String csv(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> id + ",pen " + id % 7 + "\n")
                .collect(joining());
    }

    private static byte[] join(byte[] first, byte[] second) {
        byte[] both = Arrays.copyOf(first, first.length + second.length);
        System.arraycopy(second, 0, both, first.length, second.length);
        return both;
    }

    private static String read(String name, byte[] packed) throws Exception {
        return read(ZipArchives.expand(List.of(TestFiles.file(name, packed)), new SkippedFiles()));
    }

    private static String read(List<InputFile> files) throws Exception {
        List<Row> rows = new ArrayList<>();
        for (InputFile file : files) {
            rows.addAll(TestFiles.rows(TestFiles.open(file, ReadSettings.DETECT, List.of()), 4096));
        }
        return rows.stream().map(row -> row.raw() + "\n").collect(joining());
    }
}
