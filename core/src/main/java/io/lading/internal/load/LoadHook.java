package io.lading.internal.load;

import io.lading.Message;
import io.lading.internal.load.context.LoadContext;
import java.util.List;

/** Work that a module on top of core does around a load. */
public interface LoadHook {
    /** Runs before the first attempt, and may refuse the load. */
    void beforeLoad(LoadContext context);

    /** Runs after a load that has succeeded, and returns sentences for its bill. */
    List<Message> afterLoad(LoadContext context);
}
