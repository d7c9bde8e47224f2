package io.lading.internal.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.Message;
import io.lading.Option;
import io.lading.Reject;
import io.lading.internal.ledger.RowDigest;
import io.lading.internal.value.WireBuffer;
import org.junit.jupiter.api.Test;

class RejectedRowValuesTest {
    @Test
    void aRejectKeepsItsOptionsAndAnyText() {
        Message reason = Message.of("A tab\t, a line\n, \\N and ", Option.ROUND);
        Message remedy = Message.of(Option.NULL.with(""), Option.CONVERT.with("a\tb", "null-if:\\N"));

        Row row = rejectedRow(reason, remedy);

        assertThat(row.reject("f.csv")).isEqualTo(new Reject("f.csv", 7, "total", null, reason, remedy));
    }

    @Test
    void theLedgersHashOfARejectedRowIgnoresItsWording() {
        assertThat(RowDigest.hash(rejectedRow(Message.of("No."), Message.EMPTY)))
                .isEqualTo(1);
    }

    private static Row rejectedRow(Message reason, Message remedy) {
        WireBuffer values = new WireBuffer(0);
        RejectedRowValues.write(values, "total", null, reason, remedy);
        RowBlock block = new RowBlock(0);
        block.add(Row.REJECTED, 0, 7, new WireBuffer(0), values);
        return block.get(0, new Row());
    }
}
