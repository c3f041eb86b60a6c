from highbohn_sim.cli import main

main()
