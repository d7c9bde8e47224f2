package io.lading.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.RefusedException;
import org.junit.jupiter.api.Test;

class SparkMessagesTest {
    @Test
    void aFailureNamesOptionsAsADataFrameWriterTakesThem() {
        LadingException failure = SparkMessages.reword(new RefusedException(Message.of(
                "Value --x: raise ",
                Option.MAX_REJECTS,
                ", or give ",
                Option.ATOMIC,
                " or ",
                Option.NULL.with("\\\"N"))));

        assertThat(failure)
                .isInstanceOf(RefusedException.class)
                .hasMessage("Value --x: raise option(\"max-rejects\"), or give option(\"atomic\", true)"
                        + " or option(\"null\", \"\\\\\\\"N\")");
    }
}
