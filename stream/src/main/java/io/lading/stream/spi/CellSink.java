package io.lading.stream.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.spi.CellKind;

/** Takes cells, one after another. */
public interface CellSink {
    CellSink add(CellKind kind, byte[] source, int from, int to);

    default CellSink add(CellKind kind, String text) {
        byte[] source = text.getBytes(UTF_8);
        return add(kind, source, 0, source.length);
    }

    default void addBytes(byte[] bytes) {
        add(CellKind.BYTES, bytes, 0, bytes.length);
    }
}
