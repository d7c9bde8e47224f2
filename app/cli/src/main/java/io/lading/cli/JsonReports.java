package io.lading.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import io.lading.Bill;
import io.lading.Counts;
import io.lading.Forecast;
import io.lading.Profile;
import io.lading.Reject;
import io.lading.Verification;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bills, plans and comparisons for programs. */
final class JsonReports {
    private JsonReports() {}

    static void bill(JsonGenerator json, Bill bill, @Nullable String rejectsCommand) throws IOException {
        json.writeStringField("server", nullIfEmpty(bill.server()));
        json.writeStringField("table", nullIfEmpty(bill.table()));
        json.writeStringField("label", bill.label());
        counts(json, bill.counts(), bill.removed(), bill.elapsed());
        json.writeStringField("strategy", nullIfEmpty(bill.strategy()));
        Json.texts(json, "notes", bill.notes());
        rejects(json, bill.firstRejects());
        Bill.RejectsFolder folder = bill.rejects();
        json.writeStringField(
                "rejects_folder", folder == null ? null : folder.path().toString());
        json.writeStringField("rejects_command", rejectsCommand);
        json.writeFieldName("verification");
        Verification verification = bill.verification();
        if (verification == null) {
            json.writeNull();
        } else {
            json.writeStartObject();
            verification(json, verification);
            json.writeEndObject();
        }
        json.writeFieldName("statistics");
        if (bill.profile() == null) {
            json.writeNull();
        } else {
            json.writeStartObject();
            profile(json, bill.profile());
            json.writeEndObject();
        }
    }

    static void counts(JsonGenerator json, Counts counts, long removed, Duration elapsed) throws IOException {
        json.writeNumberField("read", counts.read());
        json.writeNumberField("inserted", counts.inserted());
        json.writeNumberField("updated", counts.updated());
        json.writeNumberField("deleted", counts.deleted());
        json.writeNumberField("skipped", counts.skipped());
        json.writeNumberField("rejected", counts.rejected());
        json.writeNumberField("removed", removed);
        json.writeNumberField("seconds", BigDecimal.valueOf(elapsed.toMillis(), 3));
    }

    static void profile(JsonGenerator json, Profile profile) throws IOException {
        json.writeNumberField("rows", profile.rows());
        json.writeArrayFieldStart("columns");
        for (Profile.Column column : profile.columns()) {
            json.writeStartObject();
            json.writeStringField("name", column.name());
            json.writeStringField("type", column.type());
            json.writeNumberField("values", column.values());
            json.writeNumberField("nulls", column.nulls());
            json.writeNumberField("null_share", column.nullShare());
            json.writeNumberField("distinct", column.distinct());
            json.writeBooleanField("distinct_is_exact", column.distinctIsExact());
            json.writeStringField("min", column.min());
            json.writeStringField("max", column.max());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    static void forecast(JsonGenerator json, Forecast forecast) throws IOException {
        json.writeStringField("server", forecast.server());
        json.writeStringField("table", forecast.table());
        Json.texts(json, "inputs", forecast.inputs());
        json.writeArrayFieldStart("columns");
        for (Forecast.ColumnLine column : forecast.columns()) {
            json.writeStartObject();
            json.writeStringField("name", column.name());
            json.writeStringField("type", column.type());
            json.writeStringField("source", column.source());
            json.writeEndObject();
        }
        json.writeEndArray();
        Json.texts(json, "statements", forecast.statements());
        json.writeStringField("strategy", forecast.strategy());
        Json.texts(json, "reasons", forecast.reasons());
        Json.texts(json, "notes", forecast.notes());
        json.writeNumberField("rows", forecast.rows());
        json.writeNumberField("bad_rows", forecast.badRows());
        json.writeBooleanField("within_budget", forecast.withinBudget());
        rejects(json, forecast.firstRejects());
    }

    static void verification(JsonGenerator json, Verification verification) throws IOException {
        json.writeStringField("server", verification.server());
        json.writeStringField("table", verification.table());
        json.writeBooleanField("matches", verification.matches());
        json.writeNumberField("rows", verification.rows());
        json.writeNumberField("missing", verification.missing());
        json.writeNumberField("extra", verification.extra());
        json.writeNumberField("different", verification.different());
        Json.texts(json, "examples", verification.examples());
    }

    private static void rejects(JsonGenerator json, List<Reject> rejects) throws IOException {
        json.writeArrayFieldStart("first_rejects");
        for (Reject reject : rejects) {
            json.writeStartObject();
            json.writeStringField("source", reject.source());
            json.writeNumberField("line", reject.line());
            json.writeStringField("column", reject.column());
            json.writeStringField("value", reject.value());
            json.writeStringField("reason", reject.reason());
            json.writeStringField("remedy", reject.remedy());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static @Nullable String nullIfEmpty(String text) {
        return text.isEmpty() ? null : text;
    }
}
