package io.lading.connect;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.connect.errors.ConnectException;

/** Settings that cannot be honoured, each with its reason. */
final class SettingsException extends ConnectException {
    private static final long serialVersionUID = 1L;

    final TreeMap<String, String> reasons;

    SettingsException(Map<String, String> reasons) {
        super(new TreeMap<>(reasons)
                .entrySet().stream()
                        .map(refused -> refused.getKey() + ": " + refused.getValue())
                        .collect(Collectors.joining(" ")));
        this.reasons = new TreeMap<>(reasons);
    }

    SettingsException(String setting, String reason) {
        this(Map.of(setting, reason));
    }
}
