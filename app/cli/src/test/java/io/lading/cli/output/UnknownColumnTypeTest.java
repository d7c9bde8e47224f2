package io.lading.cli.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.mariadb.jdbc.client.ColumnDecoder;
import org.mariadb.jdbc.client.ReadableByteBuf;

/** The test servers have no VECTOR, so the driver is given such a column's definition directly. */
class UnknownColumnTypeTest {
    @Test
    void aVectorColumnIsNamedAsTheCause() {
        // "def" and five empty names; then the binary charset, a length of 8, type 242, flags and decimals.
        byte[] definition = HexFormat.of().parseHex("036465660000000000" + "0c3f0008000000f28000000000");
        Throwable thrown =
                catchThrowable(() -> ColumnDecoder.decodeStd(new ReadableByteBuf(definition, definition.length)));
        assertThat(ErrorMessages.explain(thrown)).hasMessageContaining("VECTOR_TO_STRING");
        assertThat(ErrorMessages.explain(new NullPointerException())).hasMessageContaining("A fault in Lading");
    }
}
