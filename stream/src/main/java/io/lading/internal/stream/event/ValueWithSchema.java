package io.lading.internal.stream.event;

import io.lading.stream.ValueSchema;

/** A message's key or value, with its schema. */
record ValueWithSchema(MessageValue content, ValueSchema schema) {
    /** A key that is missing, or a tombstone. */
    static final ValueWithSchema NULL = new ValueWithSchema(MessageValue.NULL, ValueSchema.NONE);

    ValueWithSchema get(String member) throws BadMessageException {
        return new ValueWithSchema(content.get(member), schema.field(member));
    }
}
