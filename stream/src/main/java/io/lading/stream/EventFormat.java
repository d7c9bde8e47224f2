package io.lading.stream;

/** The form of a stream's messages. */
public enum EventFormat {
    DEBEZIUM("debezium"),
    /** Rows from Debezium's ExtractNewRecordState, with its spelling of values. */
    DEBEZIUM_FLAT("debezium-flat"),
    /** Envelopes where a message's schema or members show one, and else as {@link #DEBEZIUM_FLAT}. */
    DEBEZIUM_EITHER("auto"),
    MAXWELL("maxwell"),
    CANAL("canal"),
    /** Rows whose values are read as those of a JSON file. */
    PLAIN("jsonl");

    private final String word;

    EventFormat(String word) {
        this.word = word;
    }

    /** What options call it. */
    public String word() {
        return word;
    }

    /** Whether values are encoded as Debezium encodes them. */
    public boolean isDebezium() {
        return this == DEBEZIUM || this == DEBEZIUM_FLAT || this == DEBEZIUM_EITHER;
    }
}
