#include "link/plan.hpp"
#include "products/goldengate/link/configurations.hpp"
#include "products/goldengate/link/history.hpp"

namespace lostrow::link::goldengate {

std::vector<DeclaredStep> steps() {
    return {
        {.name = "write_configurations",
         .reads = "source_task",
         .writes = "gg_configuration:written gg_parameter gg_mapping gg_option",
         .run = write_configurations},
        {.name = "write_history",
         .reads = "events holes gg_thread_file gg_configuration:written gg_parameter gg_oracle_writer",
         .writes = "gg_run gg_launch gg_incident gg_incident_event gg_move",
         .run = write_history},
    };
}

} // namespace lostrow::link::goldengate
