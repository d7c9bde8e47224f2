package io.lading.internal.load;

import io.lading.Message;
import io.lading.Option;
import io.lading.internal.job.Job;
import io.lading.internal.load.context.LoadContext;
import io.lading.internal.options.InteropOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Work that a module on top of core does around a load. Implementations are services. */
public interface LoadHook {
    /** The hooks that a job's options ask for. A plain load has none, and so pays for no service look-up. */
    static List<LoadHook> of(Job job) {
        if (!job.interop().plugInOptions().has(Option.STAGING_TABLE)) {
            return List.of();
        }
        List<LoadHook> hooks = new ArrayList<>();
        ServiceLoader.load(LoadHook.class, LoadHook.class.getClassLoader()).forEach(hooks::add);
        if (hooks.isEmpty()) {
            throw InteropOptions.compatIsMissing(Option.STAGING_TABLE);
        }
        return hooks;
    }

    /** Runs before the first attempt, and may refuse the load. */
    void beforeLoad(LoadContext context);

    /** Runs after a load that has succeeded, and returns sentences for its bill. */
    List<Message> afterLoad(LoadContext context);
}
