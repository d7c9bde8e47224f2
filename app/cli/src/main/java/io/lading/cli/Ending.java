package io.lading.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import io.lading.Bill;
import io.lading.LadingException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How a job ended, and the fields that tell a program about it. */
record Ending(Outcome outcome, @Nullable String error, Json.Fields details) implements Json.Fields {
    static final String DIFFERS = "The table differs from the input.";

    /** @param rejectsCommand null if there are no rejects, or no command can load them */
    static Ending of(Bill bill, @Nullable String rejectsCommand) {
        Json.Fields details = json -> JsonReports.bill(json, bill, rejectsCommand);
        LadingException failure = bill.failure();
        if (failure != null) {
            return new Ending(Outcome.of(failure), failure.getMessage(), details);
        }
        if (bill.differs()) {
            return new Ending(Outcome.REFUSED, DIFFERS, details);
        }
        return new Ending(
                bill.status() == Bill.Status.ALREADY_LOADED ? Outcome.ALREADY_LOADED : Outcome.DONE, null, details);
    }

    boolean isSuccess() {
        return outcome.exitStatus == 0;
    }

    @Override
    public void writeTo(JsonGenerator json) throws IOException {
        Json.status(json, outcome, error);
        details.writeTo(json);
    }
}
