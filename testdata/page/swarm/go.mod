module swarm

go 1.22
